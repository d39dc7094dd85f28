add_library(testing OBJECT native_host.cc)
