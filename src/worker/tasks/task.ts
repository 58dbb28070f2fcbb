import type { Context } from "../../config/context.js";
import { problemText } from "../../core/problem-text.js";
import { logActivity } from "../../queue/activity-log.js";
import type { Project } from "../../vault/project.js";
import type { WorkerResources } from "../resources.js";

/** What a task is told once the due jobs are done. The worker's lock is held. */
export interface TaskContext {
  context: Context;
  resources: WorkerResources;
  /**
   * These are the projects of the sessions just worked on. The list is empty when the worker was woken for something
   * else.
   */
  projects: Project[];
  /** These are the paths of the notes just written. */
  notes: string[];
}

export type Task = (taskContext: TaskContext) => unknown;

/** A task that fails must not keep the queue from being worked on. */
export async function runTask({ folders }: Context, task: string, work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    logActivity(folders, `${task} failed`, { problem: problemText(error) });
  }
}
