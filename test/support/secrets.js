const filler = (length) => "aB3dE7gH1jK9mN5pQ2sT8vW4yZ6cF0hJxRuL".repeat(4).slice(0, length);

/** Made at run time, so that nothing shaped like a key is committed. */
export const GITHUB_TOKEN = ["ghp", filler(36)].join("_");
export const ANTHROPIC_KEY = ["sk", "ant", "api03", `${filler(93)}AA`].join("-");

/** Also finds the start of one that was cut, or lower-cased into a file name. */
export const SECRET_TRACE = new RegExp(filler(8), "i");
