// Plain output at session start becomes context for the model.
console.log("Team rules: keep commits small, and never force-push.");
