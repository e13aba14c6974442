wrasse_add_plugin(report
    SOURCES album.cpp dive_log.cpp exploration_sections.cpp explore_csv.cpp floor_words.cpp
            graph_drawing.cpp markup.cpp nodes.cpp page.cpp palette.cpp pictures.cpp plot.cpp run_sections.cpp series.cpp
            summary_folder.cpp topic_key.cpp topic_map.cpp
            vehicle/chart.cpp vehicle/map.cpp vehicle/node.cpp vehicle/postures.cpp vehicle/sections.cpp
            vehicle/swim_log.cpp vehicle/track.cpp steering/node.cpp steering/prediction_log.cpp steering/sections.cpp
            survey/node.cpp survey/sections.cpp survey/survey_log.cpp survey/track_figure.cpp
    LIBRARIES common_files common_topics Wrasse::page OpenCV::imgproc fmt::fmt nlohmann_json::nlohmann_json)
