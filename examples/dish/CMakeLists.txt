r2_example(dish check.cpp json.cpp main.cpp settings.cpp LIBRARIES r2_tls OPTIONS -Os -DCXXOPTS_NO_REGEX)
