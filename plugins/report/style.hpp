#pragma once

#include <string_view>

namespace wrasse::report {

/// What report.html adds to the style of every page.
inline constexpr std::string_view style = R"css(
.gallery { display: grid; grid-template-columns: repeat(3, minmax(0, 1fr)); gap: 1.1rem .9rem }
.gallery.small { grid-template-columns: repeat(6, minmax(0, 1fr)); gap: .8rem .5rem }
.gallery img, .absent { width: 100%; max-height: 24rem; object-fit: contain; border-radius: 4px; background: var(--wash) }
.absent { display: grid; place-items: center; aspect-ratio: 16/9; padding: 1rem; color: var(--soft); text-align: center }
.gallery figcaption { display: flex; flex-wrap: wrap; gap: .2rem .6rem; margin-top: .35rem; font-size: .85rem }
.gallery figcaption > div:first-child { flex: 1 1 7rem; min-width: 0; overflow-wrap: anywhere }
small { display: block; color: var(--soft); font-size: .78rem }
.tag { display: inline-block; min-width: 1.45em; padding: 0 .2em; border-radius: 1em; color: #fff;
       background: var(--ink); font-weight: 700; line-height: 1.45; text-align: center }
.bars { display: flex; flex: 1 1 6rem; gap: 2px; color: var(--soft); font-size: .65rem; line-height: 1.3; text-align: center }
.bars span { flex: 1 1 0; min-width: 0 }
.bars i { display: block; height: 2.9rem; background: linear-gradient(0deg, var(--c) var(--h), var(--wash) 0) }
.legend { display: flex; flex-wrap: wrap; gap: .4rem 1.4rem; margin: .4rem 0 .9rem; font-size: .85rem }
.legend span { display: flex; gap: .45rem; align-items: center }
.legend i { width: 3.3rem; height: 2.5rem; border-radius: 4px; overflow: hidden }
.legend img { height: 100%; margin-left: auto }

.plot { margin: 1.1rem 0 2.2rem }
.plot figcaption { font-size: .9rem; color: var(--soft) }
.plot figcaption b { color: var(--ink) }
.axes { position: relative; height: 8.5rem; margin: 1.6rem 1rem 0 2.7rem; color: var(--soft); font-size: .75rem }
.axes > span { position: absolute; white-space: nowrap }
.axes .x { top: 100%; transform: translate(-50%, .25rem) }
.axes .y { right: 100%; transform: translate(-.4rem, -50%) }
.axes .tag { bottom: 100%; transform: translateX(-50%); box-shadow: 0 0 0 1px #fff }
svg.data { display: block; width: 100%; height: 100%; overflow: visible; fill: none; stroke-linejoin: round }
svg.data * { vector-effect: non-scaling-stroke }
.target { stroke: var(--ink); stroke-width: 1.2; stroke-dasharray: 5 4 }

.map > svg { display: block; width: 100%; border-radius: 6px; background: var(--wash); fill: none; font-size: 13px;
             stroke-linecap: round; stroke-linejoin: round }
.map text { fill: var(--ink); stroke: var(--wash); stroke-width: 3; paint-order: stroke; text-anchor: middle }
.map foreignObject img { width: 100%; height: 100% }
.map .legend { margin-top: .6rem }
.legend .ramp { width: 8rem; height: .7rem }
.legend svg { width: 1.4rem; height: 1.4rem; fill: none; stroke-linecap: round }
.postures svg { display: block; width: 100%; border-radius: 4px; background: var(--wash); font-size: 11px }

.survey { width: 100%; max-width: 52rem; margin-bottom: .6rem; border-collapse: collapse }
.survey td:last-child { color: var(--soft) }
.measured td { width: 35% }
.steered { position: relative }
.steered svg { position: absolute; inset: 0; width: 100%; height: 100% }
.head { flex: 0 1 5.2rem }
.head small { display: flex; justify-content: space-between }

.topic { display: grid; grid-template-columns: 10.5rem 28rem minmax(0, 1fr); gap: .4rem 1rem; align-items: center;
         padding: .55rem 0; border-top: 1px solid var(--rule) }
.topic figcaption { padding: .3rem 0 .3rem .6rem; border-left: .8rem solid }
.topic .examples { display: grid; grid-template-columns: repeat(5, minmax(0, 1fr)); gap: 3px }
.topic .examples small { grid-column: 1 / -1 }
.topic img { width: 100%; border-radius: 3px }
.topic svg.data { height: 5rem; background: var(--wash) }

.graph { display: flex; flex-wrap: wrap; gap: 1rem 2.5rem; align-items: start }
.graph svg { flex: 0 1 27rem; min-width: 0; font-size: 13px }
.graph table { flex: 1 1 19rem; border-collapse: collapse; font-size: .85rem; font-variant-numeric: tabular-nums }
.warnings { margin: 0; padding-left: 1.2rem; font-size: .85rem; overflow-wrap: anywhere }

@media screen and (max-width: 50rem) {
    .gallery { grid-template-columns: repeat(2, minmax(0, 1fr)) }
    .gallery.small { grid-template-columns: repeat(3, minmax(0, 1fr)) }
    .map > svg { font-size: 22px }
    .topic { grid-template-columns: minmax(0, 1fr) }
    .topic svg.data { height: 2rem }
}
@media screen and (max-width: 30rem) {
    .gallery { grid-template-columns: minmax(0, 1fr) }
    .gallery.small { grid-template-columns: repeat(2, minmax(0, 1fr)) }
}
)css";

}  // namespace wrasse::report
