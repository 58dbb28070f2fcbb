const ASIDE =
  /(?:^|\/)(?:tests?|specs?|__tests__|__mocks__|docs?|examples?|fixtures|migrations?|migrate|vendor|dist|node_modules)\/|(?:^|\/)test_|[._](?:test|spec|min|d)\.\w+$|Tests?\.\w+$|\.(?:md|txt|rst|snap|log|patch|diff)$/;

/** A test, a document, a migration or a build: it speaks of code, and is not its home. */
export const isTestOrDoc = (path: string): boolean => ASIDE.test(path);
