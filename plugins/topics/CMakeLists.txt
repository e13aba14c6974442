find_package(Eigen3 REQUIRED NO_MODULE)

wrasse_add_plugin(topics
    SOURCES agreement.cpp counts.cpp downward_camera.cpp gibbs.cpp grid.cpp labelled_frame.cpp online_lda.cpp online_lda_node.cpp
            score_node.cpp storage.cpp
    LIBRARIES common_files common_labelling Eigen3::Eigen fmt::fmt hwy::hwy)
set_source_files_properties(gibbs.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # Highway includes it again
