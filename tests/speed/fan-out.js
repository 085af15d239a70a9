export const meta = {
  name: "fan-out",
  description: "Asks for every call at once, and keeps every reply until the end.",
  input: {
    type: "object",
    properties: { calls: { type: "integer", default: 0 }, bare: { type: "boolean" } },
  },
  needs: [],
};

export default async function main() {
  /** @param {(index: number) => unknown} make */
  const each = (make) => Array.from({ length: args.calls }, (_, index) => make(index));
  /** @param {number} index */
  const ask = (index) => agent(`Question ${index}`);
  const replies = await (args.bare ? Promise.all(each(ask)) : parallel(each((n) => () => ask(n))));
  return { answer: replies.reduce((characters, reply) => characters + reply.length, 0) };
}
