# Checks the dialects' docs on every pull request, and publishes the site from the main branch.
#
# 1. Copy this file to .github/workflows/.
# 2. Commit opbook.toml, the baseline, and the folder that `opbook vendor` wrote.
# 3. Set the repository variables OPBOOK_GIT (opbook's Git URL) and OPBOOK_REV (a commit of it).
# 4. Under Settings, Pages, choose "GitHub Actions" as the source.
name: Dialect docs

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  OPBOOK_GIT: ${{ vars.OPBOOK_GIT }}
  OPBOOK_REV: ${{ vars.OPBOOK_REV }}

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - id: cache
        uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/opbook
          key: opbook-${{ runner.os }}-${{ runner.arch }}-${{ env.OPBOOK_REV }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: cargo install --locked --git "$OPBOOK_GIT" --rev "$OPBOOK_REV" opbook
      - run: opbook check --format github
      - run: opbook doc -o site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site

  publish:
    if: github.event_name == 'push'
    needs: check
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
