cmake_minimum_required(VERSION 3.20)
project(poly LANGUAGES C CXX)

find_package(MLIR REQUIRED CONFIG)
list(APPEND CMAKE_MODULE_PATH "${MLIR_CMAKE_DIR}" "${LLVM_CMAKE_DIR}")
include(TableGen)
include(AddLLVM)
include(AddMLIR)

# The one line that adopts opbook. In your project, include your own copy of the module.
include("${CMAKE_CURRENT_SOURCE_DIR}/../../cmake/Opbook.cmake")

set(MLIR_BINARY_DIR "${PROJECT_BINARY_DIR}")
include_directories(${MLIR_INCLUDE_DIRS} include)
add_subdirectory(include/Poly)
