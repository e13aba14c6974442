# Gives `target` the file `included`: the bytes of `vocabulary`, as a string literal.
function(wrasse_embed_vocabulary target vocabulary included)
    file(READ ${vocabulary} bytes HEX)
    string(REGEX REPLACE ".." [[\\x\0]] bytes "${bytes}")
    file(CONFIGURE OUTPUT ${included} CONTENT [["@bytes@"]])
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${vocabulary})
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

wrasse_add_plugin(features
    SOURCES dense_words.cpp visual_words.cpp words_node.cpp
    LIBRARIES common_files features_orb OpenCV::imgproc fmt::fmt)
wrasse_add_subdirectories()
