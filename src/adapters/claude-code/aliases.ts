// PowerShell's aliases for the cmdlets that work on files, processes and the network.

const aliases: Record<string, string> = {
  "add-content": "ac",
  "clear-content": "clc",
  "copy-item": "copy cp cpi",
  "get-childitem": "dir gci ls",
  "get-content": "cat gc type",
  "invoke-command": "icm",
  "invoke-expression": "iex",
  "invoke-item": "ii",
  "invoke-restmethod": "irm",
  "invoke-webrequest": "iwr",
  "move-item": "mi move mv",
  "new-item": "ni",
  "remove-item": "del erase rd ri rm rmdir",
  "rename-item": "ren rni",
  "select-string": "sls",
  "set-location": "cd chdir sl",
  "start-process": "saps start",
  "stop-process": "kill spps",
  "write-output": "echo write",
};

/** All in lower case. */
export const cmdletOf = (name: string): string =>
  Object.keys(aliases).find((cmdlet) => aliases[cmdlet]?.split(" ").includes(name)) ?? name;
