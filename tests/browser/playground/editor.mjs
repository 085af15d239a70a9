// Editing a chapter's scaffold in its page.
import { panel } from "./room.mjs";

export const source = (page) => page.getByRole("textbox", { name: "The source of" });
export const problem = (page) => panel(page).getByRole("alert");
export const script = (body) =>
  `export const meta = { needs: [] };\n\nexport default async function main() {\n${body}\n}\n`;

export async function runVersion(page, text) {
  await source(page).fill(text);
  await source(page).press("Control+Enter");
}

export async function openEditor(page, book, chapter = "self-consistency") {
  await page.goto(`${book}patterns/${chapter}.html`);
  await panel(page).getByText("Edit the scaffold").click();
  await source(page).waitFor();
}
