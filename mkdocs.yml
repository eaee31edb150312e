site_name: efbench
use_directory_urls: false  # So that the pages open from disk.
theme:
  name: readthedocs
  highlightjs: false  # It would be fetched from the web.
validation:
  links:
    not_found: info  # Some links lead to results/ and notebooks/. A test checks all links.
markdown_extensions:
  - mkdocs-click
  - pymdownx.superfences
hooks:
  - docs/hooks.py
exclude_docs: hooks.py
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            show_root_toc_entry: false
            show_source: false
            show_bases: false
            separate_signature: false
            filters: ["!^_"]
nav:
  - index.md
  - Tutorials:
      - tutorials/from-texts-to-a-model.md
      - tutorials/researcher.md
  - Annotating text:
      - guides/ready-models.md
      - guides/annotating-files.md
      - guides/large-collections.md
      - guides/segmentation.md
      - guides/unusual-spelling.md
      - guides/expected-accuracy.md
      - guides/replacing-files.md
  - Training:
      - guides/training.md
      - guides/layers.md
      - guides/lexicon.md
      - guides/raw-text-and-teachers.md
      - guides/related-corpus.md
  - Improving a corpus:
      - guides/finding-errors.md
      - guides/selecting.md
      - guides/review-page.md
      - guides/correcting.md
      - guides/annotators-agreement.md
  - Delivering a corpus:
      - guides/converting.md
      - guides/tei-to-corpus.md
      - guides/tei.md
      - guides/xml-formats.md
  - Comparing taggers:
      - guides/comparing-taggers.md
      - guides/exploring-errors.md
      - guides/merging-outputs.md
  - Experiments:
      - guides/sweeps.md
      - guides/reports.md
      - guides/outside-tools.md
      - guides/robustness.md
      - guides/studies.md
      - guides/committed-results.md
  - Python:
      - guides/python.md
      - guides/raw-text.md
      - guides/other-libraries.md
  - Reference:
      - reference/commands.md
      - reference/api.md
      - formats.md
      - experiments.md
      - data.md
      - methods.md
      - glossary.md
  - Measured results:
      - accuracy.md
      - performance.md
      - reproduction.md
  - For developers:
      - extending.md
      - architecture.md
