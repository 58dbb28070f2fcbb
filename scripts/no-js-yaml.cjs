// The build puts this in place of js-yaml. gray-matter loads that parser at every start, but is always given ours.
function unused() {
  throw new Error("js-yaml is not bundled");
}

module.exports = { safeLoad: unused, safeDump: unused };
