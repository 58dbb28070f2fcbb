import * as z from "zod";

export const validityFields = {
  depends_on: z.array(z.string()),
  retires: z.string().optional(),
};

export const DEPENDS_ON_INSTRUCTION = `- depends_on: the few names, paths or dependencies in this repository whose removal would make the claim false or pointless: "total()", "scripts/deploy.sh", "express 4". Not what the note advises against, a local variable, an example, or a document that only tells of it. Empty if no change to the code could end the claim, as with a rule on how to work.`;

export const RETIRES_INSTRUCTION = `- retires: it is doubtful, its subject is gone, and nothing takes its place. Give its title, one sentence of body and the evidence. Confirm or amend a doubtful note that the session shows to hold, and leave one that it does not settle.`;
