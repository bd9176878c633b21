printf '\a' 2>/dev/null >/dev/tty || true
