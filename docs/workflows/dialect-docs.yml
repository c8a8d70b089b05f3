# Reports what each pull request does to the dialects and their docs, and
# publishes the site from the main branch.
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
      - uses: actions/checkout@v5
        with:
          # A pull request is checked out as a merge, whose first parent is the target branch.
          fetch-depth: 2
      - id: cache
        uses: actions/cache@v5
        with:
          path: ~/.cargo/bin/opbook
          key: opbook-${{ runner.os }}-${{ runner.arch }}-${{ env.OPBOOK_REV }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: cargo install --locked --git "$OPBOOK_GIT" --rev "$OPBOOK_REV" opbook
      - name: Check what the pull request changed
        if: github.event_name == 'pull_request'
        run: opbook check --since HEAD^1 --format github
      - name: Summarise the changes to the dialects
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        run: opbook diff HEAD^1 HEAD --format markdown >> "$GITHUB_STEP_SUMMARY"
      - name: Check everything
        if: github.event_name == 'push'
        run: opbook check --format github
      - run: opbook doc -o site
      - uses: actions/upload-pages-artifact@v5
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
        uses: actions/deploy-pages@v5
