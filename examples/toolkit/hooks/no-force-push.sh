#!/bin/sh
if grep -q -f "$(dirname "$0")/forbidden.txt"; then
  echo "Force pushes are not allowed." >&2
  exit 2
fi
