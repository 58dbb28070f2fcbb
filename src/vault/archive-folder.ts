export const ARCHIVE = "archive/";

/** The index gives it to the notes that `defrag` or `review` archived, which search then leaves out. No file holds it. */
export const ARCHIVED_TAG = "memento/archived";
