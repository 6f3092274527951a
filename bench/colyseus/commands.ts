import { createInterface } from "node:readline";

/** Answers each line of standard input, a name and maybe a number, with a number. Exits at the input's end. */
export async function obey(
  commands: Record<string, (argument: number) => number | Promise<number>>,
): Promise<never> {
  for await (const line of createInterface({ input: process.stdin })) {
    const [name, argument] = line.split(" ");
    process.stdout.write(`${await commands[name](Number(argument))}\n`);
  }
  process.exit(0);
}
