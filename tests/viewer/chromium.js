// Starts the Chromium that is installed, for the tests and the benchmark.
import {existsSync} from 'node:fs';
import {delimiter, join} from 'node:path';
import {chromium} from 'playwright-core';

/** The path in an environment variable, or else that of the first of these programs on PATH. */
export function findProgram(variable, ...names) {
  const folders = process.env.PATH.split(delimiter);
  return process.env[variable] || names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export function launchChromium() {
  const executablePath = findProgram('CHROMIUM', 'chromium', 'chromium-browser', 'google-chrome');
  if (!executablePath) throw new Error('Chromium is not on PATH: install it, or set CHROMIUM to its path');
  return chromium.launch({
    executablePath,
    args: ['--disable-gpu', '--disable-quic'],
    ignoreDefaultArgs: ['--hide-scrollbars'],
  });
}
