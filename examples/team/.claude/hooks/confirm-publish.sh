# The handler's "if" limits this to npm publish.
echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"A person must confirm a release."}}'
