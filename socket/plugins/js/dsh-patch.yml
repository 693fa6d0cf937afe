- insert:
    - id: web-search-seekd
      name: dsh-seekd

# A patch replaces a row's whole config, so this begins with what earlier bundles gave
# the row. The web service reads the variable only when its config names no provider.
- id: web
  config: !!js |
    ({
      ...ctx.fiber.entry?.parent.tree.config?.patches?.flatMap((patch) => patch.insert ?? patch)
        .findLast((row) => row.id === "web" && row.config && !row.config.__jsExpr)?.config,
      searchProvider: process.env.DSH_WEB_SEARCH_PROVIDER || "seekd",
    })
