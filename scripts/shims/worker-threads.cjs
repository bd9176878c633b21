// write-file-atomic wants only this, and the command has one thread.
exports.threadId = 0;
