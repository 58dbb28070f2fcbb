import { findFrontmatter, readPropertyLines } from "./frontmatter-block.js";
import { noteLocalProject } from "./local-projects.js";
import { type Project, projectIndexPath } from "./project.js";
import { countNotices } from "./project-page/own-lines.js";
import { addListItem, lineEndOf } from "./sections.js";
import type { VaultWriter } from "./writer.js";

/** Hooks write this file and cannot afford the YAML library; a JSON string is a YAML string too. */
function yamlText(value: string): string {
  return /^[a-z][\w./-]*$/i.test(value) && !/^(true|false|null|yes|no|on|off|y|n)$/i.test(value)
    ? value
    : JSON.stringify(value);
}

function identityLines({ remote, checkout }: Pick<Project, "remote" | "checkout">, lineEnd: string): string {
  return (
    (remote ? `remote: ${yamlText(remote)}${lineEnd}` : "") + (checkout ? `checkout: "${checkout}"${lineEnd}` : "")
  );
}

/** A missing index is created, and one that does not name its repository yet gains that name. */
function claim(text: string | undefined, project: Project): string {
  if (text === undefined) {
    return `---\ntitle: ${yamlText(project.name)}\ntype: project\n${identityLines(project, "\n")}---\n\n## Notes\n\n## Sessions\n`;
  }
  const block = findFrontmatter(text);
  if (!block) return text;
  const { remote, checkout } = readPropertyLines(block.source);
  if (remote || (checkout && checkout !== project.checkout)) return text;
  const end = block.start + block.source.length;
  const missing = { remote: project.remote, checkout: checkout ? undefined : project.checkout };
  return text.slice(0, end) + identityLines(missing, lineEndOf(text)) + text.slice(end);
}

export function updateProjectIndex(writer: VaultWriter, project: Project, edit: (text: string) => string): void {
  noteLocalProject(writer.context, project);
  writer.update(projectIndexPath(project.name), (text) => edit(claim(text, project)), "convert");
}

/** The page is made if it is missing. `updatePages` lists the notes of a page that it has arranged, and soon this one's. */
export function linkFromProject(writer: VaultWriter, project: Project, stems: string[]): void {
  const link = (text: string, stem: string): string =>
    text.includes(`[[${stem}]]`) ? text : addListItem(text, "Notes", `- [[${stem}]]`);
  updateProjectIndex(writer, project, (text) => (countNotices(text) > 0 ? text : stems.reduce(link, text)));
}
