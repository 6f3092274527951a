import { button, byId, element, messageOf, onSubmit, show } from "../page/dom.ts";
import { inspection } from "./inspection.ts";
import type { Report } from "./report.ts";
import { figures, nodes, rooms, type Admin } from "./tables.ts";

const refreshMs = 1000;

/** It is kept nowhere else, so a reload signs out. */
let token = "";
let report: Report | undefined;

const sendRoom = byId<HTMLSelectElement>("send-room");
const sendType = byId<HTMLSelectElement>("send-type");
const sendValue = byId<HTMLInputElement>("send-value");

async function request(path: string, init: RequestInit = {}): Promise<string> {
  const headers = token ? { Authorization: `Bearer ${token}` } : undefined;
  const response = await fetch(path, { ...init, headers, cache: "no-store" });
  const text = await response.text();
  if (!response.ok) throw new Error(text || `The server answered ${response.status}.`);
  return text;
}

function adminPath(action: string, query: Record<string, string>): string {
  const pairs = Object.entries(query).map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
  return `admin/${action}?${pairs.join("&")}`;
}

function attempt(work: () => Promise<unknown>): void {
  byId("problem").textContent = byId("sent").textContent = "";
  work().then(refresh, (error: unknown) => (byId("problem").textContent = messageOf(error)));
}

const admin: Admin = {
  act: (action, query) => attempt(() => request(adminPath(action, query), { method: "POST" })),
  inspect: (room) =>
    attempt(async () => {
      const world = await request(adminPath("inspect", { room }));
      const panel = byId("inspection");
      const heading = element("h2", { className: "grow" }, `The world of ${room}`);
      panel.hidden = false;
      panel.replaceChildren(
        element(
          "div",
          { className: "row" },
          heading,
          button("Close", "", () => (panel.hidden = true)),
        ),
        inspection(world),
      );
      panel.scrollIntoView({ block: "nearest" });
    }),
};

function showExample(): void {
  const input = report?.admin_inputs?.find(({ name }) => name === sendType.value);
  sendValue.value = input ? JSON.stringify(input.example) : "";
}

function showChoices(select: HTMLSelectElement, names: string[]): void {
  const chosen = select.value;
  show(
    select,
    names.map((value) => element("option", { value }, value)),
  );
  if (names.includes(chosen)) select.value = chosen;
}

function showReport(now: Report): void {
  report = now;
  document.title = byId("title").textContent = `${now.title}: status`;
  byId("trouble").textContent = now.store?.error ? `The store has trouble: ${now.store.error}` : "";
  byId("sign-in").hidden = !now.has_admin || !!token;
  byId("sign-out").hidden = !token;
  byId("nodes").hidden = now.nodes.length < 2;
  show(byId("figures"), figures(now));
  show(byId("rooms"), rooms(now, token ? admin : undefined));
  show(byId("nodes"), nodes(now));

  const hadInputs = sendType.value !== "";
  const here = now.rooms.filter(({ state }) => state !== "elsewhere" && state !== "unloaded");
  showChoices(
    sendRoom,
    here.map(({ name }) => name),
  );
  showChoices(sendType, now.admin_inputs?.map(({ name }) => name) ?? []);
  byId("send").hidden = !token || !sendRoom.value || !sendType.value;
  if (!hadInputs) showExample();
}

async function refresh(): Promise<void> {
  try {
    showReport(JSON.parse(await request("status.json")) as Report);
  } catch (error) {
    byId("trouble").textContent = `The server gives no status. ${messageOf(error)}`;
  }
}

onSubmit("sign-in", () =>
  attempt(async () => {
    const box = byId<HTMLInputElement>("token");
    token = box.value.trim();
    box.value = "";
    try {
      await request("status.json");
    } catch (error) {
      token = "";
      throw error;
    }
  }),
);
byId("sign-out").onclick = () => location.reload();
sendType.onchange = showExample;
onSubmit("send", () =>
  attempt(async () => {
    const path = adminPath("input", { room: sendRoom.value, type: sendType.value });
    await request(path, { method: "POST", body: sendValue.value });
    byId("sent").textContent = "Sent";
  }),
);

for (;;) {
  await refresh();
  await new Promise((resolve) => setTimeout(resolve, refreshMs));
}
