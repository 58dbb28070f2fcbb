export const ARCHIVE = "archive/";
