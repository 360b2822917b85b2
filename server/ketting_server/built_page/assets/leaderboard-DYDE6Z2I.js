import{a,b,c}from"./chunk-HEG33HQQ.js";import"./chunk-OEFYSM5K.js";import"./chunk-TB4O5RA4.js";export{a as FIGURES,b as leaderboardPage,c as playerLink};
