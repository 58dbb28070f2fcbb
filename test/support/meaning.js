import { CART, RecallSandbox, WEBHOOK } from "./recall.js";
import { turnSemanticOn } from "./semantic.js";

export const PETS = { title: "The office dog is allergic to chicken", body: "Feed her only the salmon kibble." };
/** It shares no word with `PETS`. */
export const PETS_PROMPT = "which food must our workplace puppy avoid because of her poultry intolerance?";

/** A sandbox with three notes on different things, embedded by the real model. */
export async function embeddedSandbox(settings) {
  const box = new RecallSandbox(settings);
  box.note("cart", CART);
  box.note("webhook", WEBHOOK);
  box.note("pets", PETS);
  await turnSemanticOn(box);
  return box;
}
