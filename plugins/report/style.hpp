#pragma once

#include <string_view>

namespace wrasse::report {

/// The style sheet of report.html.
inline constexpr std::string_view style = R"css(
:root { --ink: #14262e; --soft: #52656e; --rule: #d5dfe3; --wash: #f2f6f7; --sea: #0b4a5f; --alert: #a33c00 }
* { box-sizing: border-box; -webkit-print-color-adjust: exact; print-color-adjust: exact }
body { margin: 0; color: var(--ink); background: #fff; font: 16px/1.5 system-ui, sans-serif }
header, main { padding: 0 max(1rem, 50% - 35rem) }
header { padding-block: 2rem 1.6rem; color: #fff; background: var(--sea) }
header p { margin: .2rem 0 0; color: #cfe6ee; overflow-wrap: anywhere }
main { padding-bottom: 3rem }
h1 { margin: 0; font-size: 2rem; line-height: 1.2 }
h2 { margin: 2.6rem 0 .4rem; font-size: 1.4rem; color: var(--sea) }
h3 { margin: 1.5rem 0 .2rem; font-size: 1.05rem }
h2, h3, h2 + p, h3 + p { break-after: avoid }
main p { max-width: 52rem; margin: .2rem 0 .9rem; color: var(--soft) }
figure { margin: 0 }
figure, tr, svg { break-inside: avoid }
img { display: block }

.facts { display: grid; grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr)); gap: .7rem; margin: 1.5rem 0 1rem }
.facts div { padding: .7rem .9rem; border-radius: 6px; background: var(--wash); color: var(--soft); font-size: .9rem }
.facts b { display: block; color: var(--ink); font-size: 1.6rem; line-height: 1.3 }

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
.map .legend { margin-top: .6rem }
.legend .ramp { width: 8rem; height: .7rem }
.legend svg { width: 1.4rem; height: 1.4rem; fill: none; stroke-linecap: round }
.postures svg { display: block; width: 100%; border-radius: 4px; background: var(--wash); font-size: 11px }

.survey { width: 100%; max-width: 52rem; margin-bottom: .6rem; border-collapse: collapse }
.survey td:last-child { color: var(--soft) }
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
th, td { padding: .3rem 0 .3rem .5rem; border-bottom: 1px solid var(--rule); text-align: right }
th { color: var(--soft); font-weight: 400; vertical-align: bottom }
tr > :first-child { padding-left: 0; text-align: left; overflow-wrap: anywhere }
.warnings { margin: 0; padding-left: 1.2rem; font-size: .85rem; overflow-wrap: anywhere }
main .notice { max-width: none; margin-top: 1.5rem; padding: .6rem .9rem; border-left: 4px solid var(--alert);
               background: #fdf2ea; color: var(--ink); overflow-wrap: anywhere }
main .notice.calm { border-color: var(--sea); background: #e6f2f6 }
.alert { color: var(--alert); fill: var(--alert); font-weight: 700 }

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
@media print {
    html { font-size: 12px }
    body { font-size: 1rem }
    header { padding-top: 0; color: var(--sea); background: none }
    header p { color: var(--soft) }
}
)css";

}  // namespace wrasse::report
