import type { Database } from './sqlite.js';

/** Which workspace files each spilled output came from, so that later path rules reach it too. */
export class Spills {
  constructor(private readonly database: Database) {}

  add(project: string, path: string, sources: readonly string[]): void {
    this.database.run('REPLACE INTO spills VALUES (?, ?, ?, ?)', project, path, JSON.stringify(sources), Date.now());
  }

  sourcesOf(project: string, path: string): string[] {
    const row = this.database.get<{ sources: string }>(
      'SELECT sources FROM spills WHERE project = ? AND path = ?',
      project,
      path,
    );
    return JSON.parse(row?.sources ?? '[]');
  }

  takeOlderThan(time: number): { project: string; path: string }[] {
    return this.database.all('DELETE FROM spills WHERE at < ? RETURNING project, path', time);
  }
}
