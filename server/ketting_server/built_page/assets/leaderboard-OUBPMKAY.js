import{a,b,c}from"./chunk-DNTPEWV7.js";import"./chunk-CFUHSXSB.js";import"./chunk-TB4O5RA4.js";export{a as FIGURES,b as leaderboardPage,c as playerLink};
