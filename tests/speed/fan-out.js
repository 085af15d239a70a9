export const meta = {
  name: "fan-out",
  description: "Asks for every call at once, and keeps every reply until the end.",
  input: { type: "object", properties: { calls: { type: "integer", default: 0 } } },
  needs: [],
};

export default async function main() {
  const prompts = Array.from({ length: args.calls }, (_, index) => `Question ${index}`);
  const replies = await Promise.all(prompts.map((prompt) => agent(prompt)));
  return { answer: replies.reduce((characters, reply) => characters + reply.length, 0) };
}
