# A GitLab CI job that shows parcheck's findings in merge requests. Set PARCHECK_PACKAGE to the address of a
# parcheck tarball, and add the packages that your project needs for `cmake` to configure it.
parcheck:
  stage: test
  image: debian:12
  before_script:
    - apt-get update && apt-get install -y --no-install-recommends ca-certificates cmake curl g++ make
    - curl -fsSL "$PARCHECK_PACKAGE" | tar -xz --strip-components=1 -C /usr/local
  script:
    - cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    - parcheck -p build --format=gitlab -o gl-code-quality-report.json
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
