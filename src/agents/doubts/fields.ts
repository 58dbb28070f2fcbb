import * as z from "zod";

export const validityFields = {
  depends_on: z.array(z.string()),
  retires: z.string().optional(),
};

export const VALIDITY_INSTRUCTIONS = `- depends_on: the few things in this repository whose removal would make the claim false or pointless, each a name, a path or a dependency with its version: "total()", "scripts/deploy.sh", "express 4". A program watches them. Not what the note advises against, a local variable, an example, or a document that only tells of it. Empty if no change to the code could end the claim, as with a rule on how to work.
- retires: the name of an existing note with a doubt, if this session shows that its subject is gone and nothing takes its place. Give its title, one sentence of body and the evidence. If the session shows that such a note still holds, confirm it; if it holds in a changed form, amend it; if it shows neither, leave it. Otherwise leave this out.`;
