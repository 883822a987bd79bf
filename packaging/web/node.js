// Goes before the build for node, so that it sees the environment as a program does.
Module.preRun = [() => Object.assign(ENV, process.env)];
