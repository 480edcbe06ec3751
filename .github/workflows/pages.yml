name: Publish the site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
      - run: python -m pip install '.[site]'
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - id: pages
        uses: actions/configure-pages@v5
      - run: nncourse site build/site --solutions --url "$SITE" --repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
        env:
          SITE: ${{ steps.pages.outputs.base_url }}
      - name: Keep the last site rather than publish one with no editors
        run: ls build/site/static/runtime-*
      - uses: actions/upload-artifact@v4
        with:
          name: notebooks
          path: build/site/**/*.ipynb
      - uses: actions/upload-pages-artifact@v4
        with:
          path: build/site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4

  # Colab opens notebooks from a repository, and only the site's copies know the site's address.
  colab:
    needs: deploy
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - run: git switch --orphan site-notebooks
      - uses: actions/download-artifact@v4
        with:
          name: notebooks
      - run: |
          git config user.name "github-actions[bot]"
          git config user.email "github-actions[bot]@users.noreply.github.com"
          git add .
          git commit --message "Copy the site's notebooks for Colab"
          git push --force origin site-notebooks
