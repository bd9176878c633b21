version: 1
name: team-guards
targets: [claude-code, codex, opencode, antigravity, afk, gemini-cli, copilot-cli, cursor]
defaults:
  timeout: 10
accept: [unverified]
plugin:
  version: 1.0.0
  description: Keeps agents from force-pushing and from editing .env files
  author: Example team
hooks:
  - name: no-force-push
    on: before-tool
    tools: [shell]
    run: ./hooks/no-force-push.sh

  - name: protect-env
    on: before-tool
    tools: [write, edit]
    run: node hooks/protect-env.cjs

tests:
  - shell: git push --force
    expect: block
  - shell: git status
    expect: allow
  - write: .env
    expect: block
