# The conformance program. All of its source is generated.
r2_example(abicheck ${PROJECT_SOURCE_DIR}/generated/abicheck/abicheck.cpp)
