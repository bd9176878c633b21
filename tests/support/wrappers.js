// Commands, by whether Claude Code's `if: Bash(git push *)` selects them. The host tests check both
// lists against the real binary.
const behind = (list) => list.split(/\s*[|\n]\s*/).map((wrapper) => `${wrapper} git push x`);

export const selected = [
  ...behind(`stdbuf -oL | setsid | setsid -f | ionice | ionice -c 3 | ionice -c3 -n 7 | watch | watch -n 1 | doas | doas -u root | noglob
    builtin command | sudo --user root | sudo --user=root | sudo -E -- | sudo -u root A=1 | timeout --signal KILL 5 | timeout -k 1 5
    env --chdir a | env -i A=1 | env -u X | xargs --max-args 1 | xargs -0 -I {} | nice -n 5 | nice -5 | nohup | time -p | command -p
    exec -a x | chrt 1 | chrt -f 1 | taskset 1 | taskset -c 0 | flock f | flock -n f | flock -w 5 f | strace | strace -o f | ltrace
    unshare -n | nsenter | nsenter -t 1 | pkexec | pkexec --user root | /usr/bin/env | /usr/bin/timeout 5 | nocorrect | \\sudo
    sandbox-exec | sandbox-exec -f p | sudo nice`),
  ...["watch", "env -S", "flock f -c", "script -c"].map((wrapper) => `${wrapper} 'git push x'`),
];

export const passedOver = [
  ...behind(
    "command -v | chroot / | busybox | eval | echo | npx | uv run | ssh h | sudo echo | timeout 5 echo | watch echo",
  ),
  "/usr/bin/git push x",
  "sudo sh -c 'git push x'",
];
