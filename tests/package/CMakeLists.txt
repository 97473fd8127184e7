r2_pytest(test_package DEPENDS packages)

# Never built: it gives the linter a command line for the starter project, which the tests build in a copy.
file(GLOB starter CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/starter/src/*.cpp ${PROJECT_SOURCE_DIR}/starter/tests/*.cpp)
r2_program(starter_lint ${starter} OPTIONS -I${PROJECT_SOURCE_DIR}/starter/src)
