- insert:
    - id: web-search-seekd
      name: dsh-seekd

# The web seam reads the variable only when its config names no provider.
- id: web
  config:
    searchProvider: !!js process.env.DSH_WEB_SEARCH_PROVIDER || 'seekd'
