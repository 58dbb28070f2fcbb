/**
 * The opening is fixed, since `claude` runs a prompt that starts with `/`. It also marks a transcript as the worker's
 * own.
 */
export const PROMPT_OPENING = "Memento distillation request.";
