# The matcher has already tested the command.
echo '{"permission":"deny","user_message":"Force pushes are not allowed."}'
