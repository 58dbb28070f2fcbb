const TEST_OR_DOC =
  /(?:^|\/)(?:tests?|specs?|__tests__|__mocks__|docs?|examples?|fixtures|migrations?|migrate|vendor|dist|node_modules)\/|(?:^|\/)test_|[._](?:test|spec|min|d)\.\w+$|Tests?\.\w+$|\.(?:md|txt|rst|snap|log|patch|diff)$/;

/** A test, a document, a migration or a build output refers to code, but is not its home. */
export const isTestOrDoc = (path: string): boolean => TEST_OR_DOC.test(path);

export const isDocument = (path: string): boolean =>
  /\.(?:mdx?|markdown|rst|adoc)$|(?:^|\/)README(?:\.txt)?$/i.test(path);
