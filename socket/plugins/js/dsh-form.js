// seekd's card under Settings, Plugins in the web app of DeepSeek Harness. The
// browser runs this as a plain script, and the host supplies React.

/** @import { FormContext, SettingsScope } from "./hosts.js" */

window.__ModuleLoader__.load({
  id: "dsh-seekd",
  factory(hostModule) {
    const { createElement: h, useState, useSyncExternalStore } = hostModule("react");

    /** @param {string} text */
    const list = (text) => text.split(/[\s,]+/).filter(Boolean);

    /** @type {{name: string, label: string, choices?: string[], parse: (text: string) => unknown}[]} */
    const fields = [
      { name: "limit", label: "Results, 1 to 20", parse: Number },
      { name: "lang", label: "Language, such as en or pt-BR", parse: String },
      { name: "tbs", label: "Age of results", choices: ["qdr:h", "qdr:d", "qdr:w", "qdr:m", "qdr:y"], parse: String },
      { name: "engine", label: "Engine, such as fastcrw", parse: String },
      { name: "sites", label: "Only these domains, separated by commas", parse: list },
      { name: "excludeSites", label: "Not these domains", parse: list },
      { name: "allowStale", label: "Use an expired answer if the engine fails", choices: ["true", "false"], parse: JSON.parse },
      { name: "similar", label: "Use the cached answer to a rewording", choices: ["true", "false"], parse: JSON.parse },
      { name: "socket", label: "Path of the daemon's socket", parse: String },
      { name: "timeout", label: "Seconds to wait for an answer", parse: Number },
    ];

    const box = { border: "1px solid var(--dsw-alias-border-l2)", background: "var(--dsw-alias-bg-layer-3)", color: "inherit" };
    const control = { ...box, borderRadius: 8, boxSizing: "border-box", font: "inherit", height: 34, padding: "0 12px" };
    const row = { display: "grid", fontSize: 13, gap: 6, margin: "12px 0" };

    /** @param {{scope: SettingsScope}} props */
    function Card({ scope }) {
      const { value, writable } = useSyncExternalStore((notify) => scope.subscribe(notify), () => scope.getSnapshot());
      const [message, setMessage] = useState("");
      if (!value) return null;

      /** @param {SubmitEvent} event */
      async function save(event) {
        event.preventDefault();
        const typed = new FormData(/** @type {HTMLFormElement} */ (event.target));
        const refused = [];
        for (const { name, parse } of fields) {
          const text = String(typed.get(name)).trim();
          const saved = () => scope.getSnapshot().value?.[name];
          if (text === String(saved() ?? "")) continue;
          await (text ? scope.set(name, parse(text)) : scope.unset(name));
          // The host validates, and refuses by leaving the value as it was.
          if (text && String(saved()) !== String(parse(text))) refused.push(name);
        }
        setMessage(refused.length > 0 ? `Not accepted: ${refused.join(", ")}` : "Saved.");
      }

      const inputs = fields.map(({ name, label, choices }) => {
        const props = { name, style: control, disabled: !writable, defaultValue: String(value[name] ?? "") };
        const input = choices
          ? h("select", props, ...["", ...choices].map((choice) => h("option", { value: choice }, choice)))
          : h("input", props);
        return h("label", { style: row }, label, input);
      });
      const form = h(
        "form",
        { onSubmit: save },
        h("p", { style: row }, "A field left empty takes the daemon's setting."),
        ...inputs,
        h("button", { style: control, disabled: !writable }, "Save"),
        h("p", { style: row, role: "status" }, message),
      );
      const summary = h("summary", { style: { cursor: "pointer", fontSize: 15, fontWeight: 600 } }, "seekd web search");
      return h("li", { style: { ...box, borderRadius: 12, listStyle: "none", padding: "14px 16px" } }, h("details", {}, summary, form));
    }

    return {
      inject: ["slots", "connection", "remote", "settingsScope"],
      /** @param {FormContext} ctx */
      apply(ctx) {
        const scope = ctx.settingsScope.bind({ namespace: "seekd" });
        const slot = "settings.plugin.item";
        ctx.slots.inject(slot, () => ctx.slots.register({ name: slot, key: "seekd" }, () => h(Card, { scope })));
      },
    };
  },
});
