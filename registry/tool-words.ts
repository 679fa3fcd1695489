/** Words that mean the same in a request for a tool, built-in or not. A word may stand in several groups. */
const synonyms = `
  folder directory dir, delete remove erase trash drop rid, create make add, read open show view display get print,
  list enumerate browse, search find locate lookup query, edit change modify update replace swap, write save store,
  move rename, run execute launch start invoke, stop cancel kill abort terminate, check validate verify,
  compare diff difference, fetch download, send post message, image picture photo screenshot, document doc,
  email mail, spreadsheet excel xlsx sheet, slides powerpoint pptx deck presentation, archive zip tar tarball,
  command shell terminal bash, function method symbol class, repository repo codebase, package dependency module, pr pull,
  issue ticket bug, task todo, web internet online website url page, secret password credential token key,
  vulnerability security cve, person people contact, database db sql, speech audio voice, javascript js node nodejs,
  memory remember recall, error problem, summarize summary overview`;

export const synonymGroups: readonly (readonly string[])[] = synonyms
  .split(',')
  .map((group) => group.trim().split(' '));

/** How people ask for a built-in tool, where its name does not say so. Only `search_tools` reads this. */
export const everydayWords: Readonly<Record<string, string>> = {
  bash_background: 'dev server watcher daemon process',
  cd: 'change switch working directory',
  delete_path: 'file folder rm',
  describe_folder: 'images photos',
  extract_archive: 'unzip untar unpack decompress',
  find_entity: 'person people company sender author',
  find_files: 'glob name pattern extension',
  find_references: 'callers calls usages used',
  find_similar_images: 'duplicate copies alike',
  find_symbol: 'definition defined declared',
  git: 'commit push pull branch stage merge',
  github_check_status: 'ci build',
  github_pr_create: 'open new pull request',
  grep_files: 'search text string regex',
  how_do_i: 'help manual gezel documentation setup',
  list_archive: 'zip inside contents',
  list_dir: 'ls files',
  list_entity_mentions: 'emails person company',
  lsp: 'definition type hover diagnostics',
  map_repo: 'overview structure architecture',
  outline_file: 'structure headings',
  pbcopy: 'copy clipboard',
  pbpaste: 'paste clipboard',
  pwd: 'current working directory',
  read_doc_as_markdown: 'word pdf excel powerpoint email convert',
  read_file: 'contents cat',
  read_files: 'several multiple',
  rename: 'move file folder mv',
  replace_in_file: 'edit',
  run_code: 'python calculate',
  run_git: 'log status diff blame',
  run_package_script: 'tests build lint npm',
  save_memory: 'remember note',
  search_docs: 'contracts pdf word mail',
  search_documents: 'guidelines library',
  search_history: 'audit log activity happened agent yesterday',
  search_images: 'find photos pictures',
  search_memory: 'recall told said earlier preferences',
  stat: 'file size modification date exists',
  write_file: 'create new',
};
