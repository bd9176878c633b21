# AFK does not publish its payload, so this searches all of it. Without stderr, stdout is the reason.
if grep -q 'git push.*--force'; then
  echo "Force pushes are not allowed."
  exit 2
fi
