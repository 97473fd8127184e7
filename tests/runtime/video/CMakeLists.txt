r2_host_test(test_canvas canvas_test.cpp)
r2_program(video_scenarios scenarios.cpp)
r2_pytest(test_video_programs DEPENDS r2run video_scenarios gfxdemo snake)
