const { prompt } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));

if (/-----BEGIN [A-Z ]*PRIVATE KEY-----|\bAKIA[A-Z0-9]{16}\b/.test(prompt)) {
  console.log(JSON.stringify({ decision: "block", reason: "The prompt holds a key. Take it out and send it again." }));
}
