const FOREIGN_FOLDER =
  /(?:^|\/)(?:node_modules|bower_components|vendor|third_party|site-packages|__pycache__|venv|dist|coverage|Pods)\/|^(?:build|target|out)\//;
const LOCK_OR_GENERATED = /\.lockb?$|[-.]lock\.\w+$|^go\.sum$|\.min\.\w+$|\.(?:map|snap|log)$/;
const CONFIGURATION =
  /\.(?:json[c5]?|ya?ml|toml|ini|cfg|conf|env|properties|plist)$|\.config\.\w+$|^(?:go\.mod|Gemfile|pom\.xml|requirements[\w-]*\.txt)$/;
const NOT_TEXT = /\.(?:png|jpe?g|gif|webp|svg|ico|pdf|woff2?|ttf|zip|gz|mp[34])$/i;

/** Vendored, generated, lock and configuration files are read in passing, and get no notes. `path` is relative. */
export function isGeneratedOrConfig(path: string): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return (
    /(?:^|\/)\./.test(path) ||
    FOREIGN_FOLDER.test(path) ||
    LOCK_OR_GENERATED.test(name) ||
    CONFIGURATION.test(name) ||
    NOT_TEXT.test(name)
  );
}
